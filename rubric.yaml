format: 1
name: Wacky Poker
files:
  provided: [card.py, driver.py]
  submitted: [deck.py, poker_hand_evaluator.py]
parts:
  public: {points: 20}
  release: {points: 50}
  secret: {points: 15}
  style:
    points: 5
    banned: [sorted, .sort, set, dict]
    banned_modules: [collections, itertools, heapq, bisect, sys, os]
    private_state: [Deck]
  student_tests:
    points: 10
    file: student_tests.py
    target: poker_hand_evaluator.py
    equal_functions: true
    written_weight: 8  # The written bugs resemble real mistakes far more than the mutants do.
    repeated_item_note: "A hand in your tests holds the same card twice. It still counts, but no real deck could deal it."
limits:
  call_seconds: 0.25  # A call takes microseconds. Every test that meets an endless loop costs this much.

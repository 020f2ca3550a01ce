format: 1
name: Video Poker
files:
  provided: [poker_card.py, poker_deck.py, poker_rank.py, card_drawing.py]
  submitted: [video_poker.py, video_poker_window.py]
parts:
  # A Tk window cannot cross between processes, so its tests run together with the student's code.
  public: {points: 25, together: [test_window_basics.py]}
  release: {points: 35, together: [test_window_play.py]}
  secret: {points: 20, together: [test_window_edges.py]}
  style: {points: 5}
  student_tests: {points: 15, file: student_tests.py, target: video_poker.py}

<?xml version="1.0" encoding="utf-8"?>
<!-- grading-harness -->
<testsuites name="Piggy Bank: ben" tests="15" failures="3" errors="0" skipped="0">
  <testsuite name="grade" tests="1" failures="0" errors="0" skipped="0">
    <properties>
      <property name="student" value="ben" />
      <property name="status" value="graded" />
      <property name="total" value="71.1" />
      <property name="possible" value="100" />
    </properties>
    <testcase classname="grade" name="submission is graded" />
  </testsuite>
  <testsuite name="public" tests="2" failures="0" errors="0" skipped="0">
    <properties>
      <property name="earned" value="20" />
      <property name="possible" value="20" />
    </properties>
    <testcase classname="public.test_basics" name="test_total_of_two_coins" />
    <testcase classname="public.test_basics" name="test_new_bank_is_empty" />
  </testsuite>
  <testsuite name="release" tests="6" failures="0" errors="0" skipped="0">
    <properties>
      <property name="earned" value="40" />
      <property name="possible" value="40" />
    </properties>
    <testcase classname="release.test_change" name="test_quarters" />
    <testcase classname="release.test_change" name="test_dimes" />
    <testcase classname="release.test_change" name="test_numbers" />
    <testcase classname="release.test_in_depth" name="test_every_coin_counts" />
    <testcase classname="release.test_in_depth" name="test_savings_add_up" />
    <testcase classname="release.test_in_depth" name="test_spending_lowers_the_balance" />
  </testsuite>
  <testsuite name="secret" tests="4" failures="1" errors="0" skipped="0">
    <properties>
      <property name="earned" value="15" />
      <property name="possible" value="20" />
    </properties>
    <testcase classname="secret.test_edges" name="test_no_coins_are_worth_nothing" />
    <testcase classname="secret.test_edges" name="test_spending_everything">
      <failure message="failed" type="failed">The whole balance can be spent.
Calls: piggy_bank = PiggyBank()
piggy_bank.add(['dime'])
piggy_bank.spend(10)
Expected: True
Actual: False</failure>
    </testcase>
    <testcase classname="secret.test_edges" name="test_spending_too_much" />
    <testcase classname="secret.test_reuse" name="test_add_calls_total_cents" />
  </testsuite>
  <testsuite name="style" tests="1" failures="1" errors="0" skipped="0">
    <properties>
      <property name="earned" value="4" />
      <property name="possible" value="5" />
    </properties>
    <testcase classname="style" name="style">
      <failure message="4 / 5 points, set by hand">piggy_bank.py:5: The name `t` does not say what it is for. Use a word that does.
piggy_bank.py:13: `cents` is part of PiggyBank's private state. Call it `_cents`.
piggy_bank.py earns 70% of its share: -10% for names, -20% for private state.</failure>
    </testcase>
  </testsuite>
  <testsuite name="student_tests" tests="1" failures="1" errors="0" skipped="0">
    <properties>
      <property name="earned" value="0" />
      <property name="possible" value="15" />
    </properties>
    <testcase classname="student_tests" name="student_tests">
      <failure message="0 / 15 points">There is no student_tests.py. Tests earn points only in a file of that name.</failure>
    </testcase>
  </testsuite>
</testsuites>

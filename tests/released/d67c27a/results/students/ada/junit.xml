<?xml version="1.0" encoding="utf-8"?>
<!-- grading-harness -->
<testsuites name="Piggy Bank: ada" tests="15" failures="1" errors="0" skipped="0">
  <testsuite name="grade" tests="1" failures="0" errors="0" skipped="0">
    <properties>
      <property name="student" value="ada" />
      <property name="status" value="graded" />
      <property name="total" value="96.67" />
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
  <testsuite name="secret" tests="4" failures="0" errors="0" skipped="0">
    <properties>
      <property name="earned" value="20" />
      <property name="possible" value="20" />
    </properties>
    <testcase classname="secret.test_edges" name="test_no_coins_are_worth_nothing" />
    <testcase classname="secret.test_edges" name="test_spending_everything" />
    <testcase classname="secret.test_edges" name="test_spending_too_much" />
    <testcase classname="secret.test_reuse" name="test_add_calls_total_cents" />
  </testsuite>
  <testsuite name="style" tests="1" failures="0" errors="0" skipped="0">
    <properties>
      <property name="earned" value="5" />
      <property name="possible" value="5" />
    </properties>
    <testcase classname="style" name="style" />
  </testsuite>
  <testsuite name="student_tests" tests="1" failures="1" errors="0" skipped="0">
    <properties>
      <property name="earned" value="11.67" />
      <property name="possible" value="15" />
    </properties>
    <testcase classname="student_tests" name="student_tests">
      <failure message="11.67 / 15 points">Your own code passes all your tests, so they are scored by the bugs they catch.
total_cents: caught 5 of 5
PiggyBank.__init__: caught 2 of 2
PiggyBank.balance: caught 1 of 1
PiggyBank.add: caught 2 of 3
PiggyBank.spend: caught 3 of 7
quarters: caught 0 of 1
dimes: caught 5 of 5
next_number: caught 1 of 1
skip_one: caught 1 of 1</failure>
    </testcase>
  </testsuite>
</testsuites>

<?xml version="1.0" encoding="utf-8"?>
<!-- grading-harness -->
<testsuites name="Piggy Bank: di" tests="1" failures="0" errors="1" skipped="0">
  <testsuite name="grade" tests="1" failures="0" errors="1" skipped="0">
    <properties>
      <property name="student" value="di" />
      <property name="status" value="missing" />
      <property name="total" value="" />
      <property name="possible" value="100" />
    </properties>
    <testcase classname="grade" name="submission is graded">
      <error message="Nothing was submitted." />
    </testcase>
  </testsuite>
</testsuites>

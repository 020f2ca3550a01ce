format: 1
name: Data Lab
files:
  provided: [rides.csv]
  submitted: [bikes.ipynb]
libraries: [numpy, pandas, matplotlib]
given: [bikes.all_rides]
parts:
  public: {points: 30}
  secret: {points: 45}
  style: {points: 5}
  student_tests: {points: 20, file: student_tests.py, target: bikes.ipynb}

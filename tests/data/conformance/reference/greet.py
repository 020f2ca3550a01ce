import sys

WRONG = False

name = input("Name? ")
print("Bye" if WRONG else "Hi", name, *sys.argv[2:3] if sys.argv[1:2] == ["--also"] else ())

"""What a person is to a course."""

import enum


class Role(str, enum.Enum):
    """Each role may do all that the ones before it may."""

    STUDENT = "student"
    MARKER = "marker"
    INSTRUCTOR = "instructor"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)

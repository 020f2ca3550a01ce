"""From a folder, an archive or an LMS download to submissions; rosters."""

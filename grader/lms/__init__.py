"""The files of learning management systems: downloads of work, rosters and grade sheets."""

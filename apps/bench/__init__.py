"""Races halops against every installed peer, and a copy. docs/speed.md gives the method."""

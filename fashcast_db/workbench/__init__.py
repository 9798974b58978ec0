"""For the analyst who edits models: does a feature cheat, and does it help?"""

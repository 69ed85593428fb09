"""The Python interface, which the commands call too.

Each module here holds the methods for one subject, as a subclass of `base.Base`, and `session.Session`
inherits from them all. A method imports what is heavy by itself, so that a short command starts quickly.
"""

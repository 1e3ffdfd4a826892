"""The MercaFresh retention study: whom to call, what it will earn and how sure that is.

`analysis.study` holds the method. Nothing is imported here, so that the command starts quickly.
"""

"""Lecture TeX to MathML Core, which is the part of MathML that every browser draws.

A command that is not known here is refused, because a guess would show students a wrong formula.
"""

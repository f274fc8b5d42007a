"""Lesson files, read and rendered at build time. docs/lessons.md describes their format."""

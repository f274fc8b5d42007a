"""What the Your code tab and the exercises share: the editor, the feedback and the program."""

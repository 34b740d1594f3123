"""Live classes and exercises: who is in a class, its questions and answers, and what it shares."""

"""Say what an unsolved pipeline did wrong: the mutant whose output it gives, or else how its output differs."""

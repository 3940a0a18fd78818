"""What a reviewer sees, judges and edits: the library, results, verdicts, corrections and storyboards."""

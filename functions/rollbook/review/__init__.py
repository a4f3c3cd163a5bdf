"""What a GM would want to ask about in a log. `reviewer.Reviewer` is the way in."""

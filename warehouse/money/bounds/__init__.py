"""What the public record allows: a linear program over each vendor's statements, with no allocation."""

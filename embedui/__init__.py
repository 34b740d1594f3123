"""What the pages share. Not a public interface."""

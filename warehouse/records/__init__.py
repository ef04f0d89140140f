"""What is entered, extracted and proposed, and the periods that it covers."""

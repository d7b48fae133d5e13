"""What the screens of one study share."""

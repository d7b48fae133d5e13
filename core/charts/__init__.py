"""Chart parts that several studies use."""

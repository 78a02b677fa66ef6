"""What belongs to a server: its options, its crowns, its digest and its weekly posts."""

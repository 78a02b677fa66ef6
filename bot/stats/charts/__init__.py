"""Pictures of statistics: the album collage, the recap and a timeline."""

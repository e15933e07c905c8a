"""The pilot's console: four displays that show only what a real one could."""

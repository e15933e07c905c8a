"""From triangles to mass, buoyancy, drag and added mass."""

"""The pilot's side: devices, profiles, stick shaping and scripted pilots."""

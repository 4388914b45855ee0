"""Pictures and clips of cameras. All that is served has been through vision.pictures.masking."""

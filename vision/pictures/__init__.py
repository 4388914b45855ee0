"""Pictures to show: masking, the film that outlives footage, strips and keyframe windows."""

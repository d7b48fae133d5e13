"""Layer ablation: which layers of a sweep's trained translator are redundant."""

"""Questions asked of values: recommendations, patterns, rankings, explanations."""

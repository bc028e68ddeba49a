"""Evaluate vectors on multiple-choice questions and on rated word pairs, and compute learning curves."""

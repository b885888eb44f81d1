"""Regulatory potentials and a ranking of drivers for human genes, learned from TF perturbations."""

"""Plots and widgets, one module or package per notebook. They draw; they never solve."""

"""Campaigns: many runs on a Dask cluster, into one table and a report."""

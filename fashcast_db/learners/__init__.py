"""scikit-learn estimators and distributions. They know nothing of SQL or files."""

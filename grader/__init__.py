"""The engine and the command line of mlkata. It knows no machine learning."""

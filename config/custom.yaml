# Your own data, given by --prices or --returns.
source: files

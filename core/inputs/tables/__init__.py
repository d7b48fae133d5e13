"""Tables in any format, as rows whose columns have roles."""

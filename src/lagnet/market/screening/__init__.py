"""The rules behind `screen`: faults in prices, copies, pegged tokens and the choice of bars."""

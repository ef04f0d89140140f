"""What guidance implies for a vendor's next quarters. It sits below the money, which it fills in for."""

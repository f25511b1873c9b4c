"""What the cells mean. Each guess goes through the `Report`, where `exact` turns it off."""

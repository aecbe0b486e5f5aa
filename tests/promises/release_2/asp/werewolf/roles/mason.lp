% A Mason sees the other Mason.
role(mason, "Mason").
team(mason, village).
wakes(mason, 40).
meets(mason, mason).

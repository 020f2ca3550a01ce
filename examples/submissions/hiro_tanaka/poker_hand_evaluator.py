def has_pair(cards):
  c = [0] * 14
  for x in cards:
     c[x.value] = c[x.value] + 1
  return max(c) >= 2
def has_rainbow(cards):
    l = [x.suit for x in cards]
    return 0 in l and 1 in l and 2 in l and 3 in l
def has_two_pair(cards):
  c = [0] * 14
  for x in cards:
     c[x.value] = c[x.value] + 1
  return c.count(2) + c.count(3) == 2
def has_three_of_a_kind(cards):
  c = [0] * 14
  for x in cards:
     c[x.value] = c[x.value] + 1
  return max(c) >= 3
def has_odd_straight(cards):
  c = [0] * 14
  for x in cards:
     c[x.value] = c[x.value] + 1
  c.append(c[1])
  for s in [1, 3, 5]:
      if c[s] and c[s+2] and c[s+4] and c[s+6] and c[s+8]: return True
  return False
def has_even_straight(cards):
  c = [0] * 14
  for x in cards:
     c[x.value] = c[x.value] + 1
  c.append(c[1])
  for s in [2, 4, 6]:
      if c[s] and c[s+2] and c[s+4] and c[s+6] and c[s+8]: return True
  return False
def has_flush(cards):
    firstSuit = cards[0].suit
    for i in range(1, 4):
            if cards[i].suit != firstSuit: return False
    return True
def has_full_house(cards):
  c = [0] * 14
  for x in cards:
     c[x.value] = c[x.value] + 1
  return 2 in c and 3 in c
def has_four_of_a_kind(cards):
  c = [0] * 14
  for x in cards:
     c[x.value] = c[x.value] + 1
  return max(c) >= 4
def has_straight_rainbow(cards):
    return (has_odd_straight(cards) or has_even_straight(cards)) and has_rainbow(cards)
def has_straight_flush(cards):
    return (has_odd_straight(cards) or has_even_straight(cards)) and has_flush(cards)

# I ran out of time for the window and the tests, sorry.
from poker_deck import PokerDeck
from poker_rank import get_poker_rank


class InvalidBetError(Exception): pass
class WrongTimeError(Exception): pass


class VideoPoker:
  def __init__(self, deck=None):
    self.deck = deck or PokerDeck()
    self.cash = 100; self.bet = 0
    self.slots = []

  def get_money(self):
    return self.cash

  def get_cards(self):
    return [slot["card"] for slot in self.slots]

  def is_in_progress(self):
    return self.bet != 0

  def is_face_up(self, position):
    return self.slots[position]["up"]

  def deal(self, bet):
    if self.bet: raise WrongTimeError
    if type(bet) != int or bet not in range(1, self.cash): raise InvalidBetError
    self.deck.shuffle()
    self.slots = [{"card": self.deck.deal_card(), "up": True} for i in range(5)]
    self.cash -= bet
    self.bet = bet

  def toggle_card(self, position):
    if not self.bet: raise WrongTimeError
    self.slots[position]["up"] ^= True

  def draw(self):
    if not self.bet: raise WrongTimeError
    for slot in self.slots:
      if not slot["up"]:
        slot.update(card=self.deck.deal_card(), up=True)
    rank = get_poker_rank(self.get_cards())
    payout = self.bet * {6: 9, 7: 25, 8: 50, 9: 250}.get(rank, rank)
    self.cash += payout
    self.bet = 0
    return payout

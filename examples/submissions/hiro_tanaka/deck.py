from card import *
class Deck:
  def __init__(self,other=None):
    self.Cards=[]
    if other==None:
        for s in [0,1,2,3]:
          for v in range(1,14): self.Cards=self.Cards+[Card(v,s)]
    else: self.Cards=self.Cards+other.Cards
  def get_card_at(self,position): return self.Cards[position]
  def get_num_cards(self): return len(self.Cards)
  def shuffle(self):
      n=len(self.Cards)
      a=self.Cards[:n-n//2]
      b=self.Cards[n-n//2:]
      for i in range(len(b)): a.insert(i*2+1,b[i])
      self.Cards=a
  def cut(self,position):
    tmp=self.Cards[0:position]
    self.Cards=self.Cards[position:]+tmp
  def deal(self,num_cards):
     x=self.Cards[0:num_cards]
     self.Cards=self.Cards[num_cards:]
     return x

from video_poker import VideoPoker


def test_money():
    assert VideoPoker().get_money() == 100


def test_deal():
    game = VideoPoker()
    game.deal(10)
    assert game.get_money() == 90
    assert len(game.get_cards()) == 5

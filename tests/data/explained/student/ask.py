while True:
    try:
        number = int(input("n: "))
        if number > 3:
            break
    except:  # noqa: E722
        pass
print(number + 2)

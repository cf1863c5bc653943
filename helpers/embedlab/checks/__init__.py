def check(f): pass
def hint(f): pass
def needs(*f): pass
def solution(f): pass
def hidden_tests(f): pass

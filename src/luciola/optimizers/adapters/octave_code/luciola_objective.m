function value = luciola_objective(x, varargin)
  % The `fobj` that an optimizer gets: it sends x to Luciola, and returns the value.
  % This runs for every evaluation, so it is kept to a few built-in calls.
  if iscomplex(x)
    error('luciola:complex', 'fobj was given complex numbers; check the powers, roots and logs');
  end
  fwrite(1, ["\002luciolaX", base64_encode([rows(x); double(x(:))]), "\n"]);
  fflush(1);
  reply = fread(0, [1, 17], '*char');
  if isempty(reply)  % Luciola is gone
    quit(0, 'force');
  elseif reply(1) == '='
    value = hex2num(reply(2:17));
  else
    eval(fread(0, [1, str2double(reply)], '*char'));
  end
end
